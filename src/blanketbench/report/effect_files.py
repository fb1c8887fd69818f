"""The files that one effect is saved as, where no graph was learnt."""

from blanketbench.checks.warning import warning_table
from blanketbench.core.case import AllRows
from blanketbench.reading.description import Description
from blanketbench.report.file_names import EXACT, OF_AN_EXPOSURE
from blanketbench.report.findings import Answers
from blanketbench.report.methods import effect_paragraph, methods_text, references
from blanketbench.report.page.templates import template
from blanketbench.report.result_files import any_scale_text
from blanketbench.report.sharing.findings import shared_answers, veil_of
from blanketbench.report.summary import summarise_effect


def effect_files(
    answers: Answers, description: Description, rows: AllRows, seed: int
) -> dict[str, bytes]:
    exact = {EXACT[0]: f"{summarise_effect(answers)}\n"}
    veil = veil_of(rows, description, answers.question)
    answers = shared_answers(answers, veil, rows.table.rows)
    assert answers.named
    names = ["effects", *OF_AN_EXPOSURE, *["subgroups"] * bool(answers.question.by)]
    files = {f"{name}.tsv": any_scale_text(getattr(answers.named, name)) for name in names}
    files["warnings.tsv"] = any_scale_text(warning_table(answers.named.warnings))
    files["methods.md"] = methods_text(paragraph := effect_paragraph(answers, seed))
    files["report.html"] = template("effect.html").render(
        title=description.title,
        summary=summarise_effect(answers),
        answers=answers,
        scale=answers.scale,
        methods=paragraph,
        references=references(paragraph),
    )
    return {name: text.encode() for name, text in (files | exact).items()}
