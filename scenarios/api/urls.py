from rest_framework.routers import SimpleRouter

from scenarios.api.scenarios import ScenarioVersionViewSet, ScenarioViewSet
from scenarios.api.suites import SuiteVersionViewSet, SuiteViewSet
from scenarios.api.worlds import WorldViewSet

router = SimpleRouter()
router.register("scenarios", ScenarioViewSet, "api-scenario")
router.register("scenario-versions", ScenarioVersionViewSet, "api-scenario-version")
router.register("suites", SuiteViewSet, "api-suite")
router.register("suite-versions", SuiteVersionViewSet, "api-suite-version")
router.register("worlds", WorldViewSet, "api-world")

urlpatterns = router.urls
