"""The question types that come with exactsel."""

from exactsel.exam.questions import geometry, penalties, reasoning, selection, steps, values

TYPES = {
    kind.name: kind for module in (values, selection, steps, penalties, geometry, reasoning) for kind in module.TYPES
}
