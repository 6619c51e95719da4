"""The site's run data. A record is for those who may view the row that it is about."""

from automations.authoring import RUNS
from school.run_data import QUESTION_RESULTS, WRONG_ANSWERS

from teachers_aid.delegation.run_data import ModelStore, belongs_to

store = ModelStore.scoped_by(
    {
        QUESTION_RESULTS.name: belongs_to("question", "pk"),
        WRONG_ANSWERS.name: belongs_to("question", "question"),
        RUNS.name: belongs_to("flow", "flow"),
    },
    QUESTION_RESULTS,
    WRONG_ANSWERS,
    RUNS,
)
