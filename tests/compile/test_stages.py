"""Work that is done side by side gives the answers that it gives alone."""

from lakelint.blame import contained_stages
from lakelint.cache.revision import Records, Revision, stored
from lakelint.cache.store import Store
from lakelint.documents import Documents
from lakelint.stages import BATCH_SIZE, batches_of, finish_all
from lakelint.tree.working import WorkingTree

ASKED = []


def counting(number, log):
    for stage in range(number % 3):
        log.append((number, stage))
        yield
    return number


@stored
def both_texts(revision, name):
    ASKED.append(name)
    first = revision.document(f"{name}.a").text
    yield
    return first + revision.document(f"{name}.b").text


def test_stages_take_turns_and_answers_keep_their_order():
    log = []
    assert finish_all(counting(number, log) for number in (2, 5, 0)) == [2, 5, 0]
    assert log == [(2, 0), (5, 0), (2, 1), (5, 1)]
    numbers = list(range(2 * BATCH_SIZE + 1))
    assert [n for batch in batches_of(numbers) for n in batch] == numbers


def test_an_error_in_a_late_stage_costs_only_its_own_answer(monkeypatch):
    monkeypatch.delenv("LAKELINT_DEBUG")

    def divided(by):
        yield
        return 6 // by

    works = (contained_stages("a.sql", divided(by), lambda _: None) for by in (2, 0, 3))
    assert finish_all(works) == [3, None, 2]


def test_an_answer_depends_on_the_files_of_all_its_own_stages_and_no_others(tmp_path):
    records = Records(Store(), "")

    def answers_after(texts):
        for name, text in texts.items():
            (tmp_path / name).write_text(text)
        ASKED.clear()
        revision = Revision(Documents(WorkingTree(str(tmp_path))), records)
        return list(revision.ask_each(both_texts, [("x",), ("y",)])), ASKED

    texts = {"x.a": "1", "x.b": "2", "y.a": "3", "y.b": "4"}
    assert answers_after(texts) == (["12", "34"], ["x", "y"])
    assert answers_after({"x.b": "5"}) == (["15", "34"], ["x"])
    assert answers_after({"y.a": "6"}) == (["15", "64"], ["y"])
