pytest_plugins = [
    "tests.support.programs",
    "tests.support.browser",
    "tests.support.clients",
    "tests.support.installation",
    "tests.support.servers",
    "tests.support.model_server",
    "tests.support.outside.systems",
    "tests.support.gateway",
]
