"""The roles that columns play, and the headers that are recognised for each."""

import re
import unicodedata
from enum import StrEnum
from functools import lru_cache


class RowKind(StrEnum):
    """What a table's rows are."""

    ITEMS = "items"
    LABELS = "labels"
    VERDICTS = "verdicts"


_ID = "item example_id sample_id custom_id uid uuid id_do_item identificador"
_ABOUT = {
    "item_id": f"id {_ID}",
    "criterion": "criteria criterion_name metric dimension criterio",
    "criterion_version": "",
    "system": "sistema",
}
_SPELLINGS = {
    RowKind.ITEMS: {
        "id": f"item_id {_ID}",
        "task": "prompt question input instruction query user_input messages pergunta "
        "pregunta tarefa",
        "context": "contexts retrieved_context retrieved_contexts retrieval_context documents "
        "passages contexto",
        "reference": "references reference_answer expected expected_output expected_answer "
        "gold_answer gold_answers ground_truth ideal target referencia gabarito",
        "output": "answer response completion generation actual_output model_output model_answer "
        "model_response reply resposta respuesta saida",
        "output_a": "response_a answer_a completion_a output_1 response_1 answer_1 resposta_a",
        "output_b": "response_b answer_b completion_b output_2 response_2 answer_2 resposta_b",
        "system": "model model_name system_name sistema modelo",
        "system_a": "model_a model_1 modelo_a",
        "system_b": "model_b model_2 modelo_b",
        "group": "group_id question_id prompt_id grupo",
        "weight": "sample_weight sampling_weight",
    },
    RowKind.LABELS: {
        **_ABOUT,
        "annotator": "annotator_id rater rater_id labeller labeler reviewer worker worker_id "
        "anotador avaliador",
        "label": "human_label annotation rating winner rotulo etiqueta avaliacao",
        "note": "notes comment comments comentario observacao",
        "final": "adjudicated",
        "blind": "",
        "labelled_at": "labeled_at",
    },
    RowKind.VERDICTS: {
        **_ABOUT,
        "judge": "judge_name evaluator grader scorer juiz juez",
        "judge_version": "",
        "label": "verdict judge_label prediction winner rotulo veredito veredicto",
        "probability": "prob p_yes probabilidade probabilidad",
        "confidence": "judge_confidence confianca confianza",
        "level": "nivel",
        "score": "judge_score pontuacao",
        "order": "ordem",
        "repeat": "",
        "status": "",
        "rationale": "reason reasoning explanation justificativa",
        "model": "modelo",
        "details": "",
    },
}
ROLES = {holds: tuple(roles) for holds, roles in _SPELLINGS.items()}
ANSWER_ROLES = ("label", "probability", "level", "score")
ESSENCE = {
    RowKind.ITEMS: ("output", "output_a", "output_b"),
    RowKind.LABELS: ("label",),
    RowKind.VERDICTS: ANSWER_ROLES,
}
"""A table of each kind needs one of these."""


@lru_cache(maxsize=4096)
def fold(header: str) -> str:
    """A header without its case, accents, spaces and punctuation."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKD", header).casefold())


def spellings(holds: RowKind, role: str) -> set[str]:
    """The role's other names, folded."""
    return set(map(fold, _SPELLINGS[holds][role].split()))


def recognised(holds: RowKind) -> set[str]:
    return {name for role in ROLES[holds] for name in (fold(role), *spellings(holds, role))}


KNOWN_HEADERS = {name for holds in RowKind for name in recognised(holds)}
# It means something only beside a judge's label.
KNOWN_HEADERS -= {"confidence", *spellings(RowKind.VERDICTS, "confidence")}
