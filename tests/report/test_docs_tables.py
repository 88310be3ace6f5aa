import pytest
import typer

from benchmarks.results import main

PAGE = "Intro\n<!-- table: Second -->\nstale\n<!-- end -->\nProse\n"


def test_only_the_marked_places_are_filled_and_a_second_run_changes_nothing(tmp_path):
    (tmp_path / "tables.md").write_text("## First\n\n| a |\n\n## Second\n\n| b \\1 |\n\n")
    (page := tmp_path / "page.md").write_text(PAGE)
    for _ in range(2):
        main(tmp_path, page)
        assert page.read_text() == PAGE.replace("stale\n", "\n| b \\1 |\n\n")


def test_a_table_that_the_report_lacks_is_named_and_the_page_is_kept(tmp_path):
    (tmp_path / "tables.md").write_text("## First\n\n| a |\n")
    (page := tmp_path / "page.md").write_text(PAGE)
    with pytest.raises(typer.BadParameter, match='no table "Second"'):
        main(tmp_path, page)
    assert page.read_text() == PAGE
