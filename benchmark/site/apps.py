from importlib import import_module

from django.apps import AppConfig


class SiteConfig(AppConfig):
    name = "benchmark.site"

    def ready(self) -> None:
        import_module("benchmark.site.checks")
        import_module("benchmark.site.text_search")
