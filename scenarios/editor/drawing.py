from scenarios.wording.drawing import Drawing as Drawing
from scenarios.wording.drawing import Mark as Mark
from scenarios.wording.drawing import draw as draw
