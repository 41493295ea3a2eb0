from benchmarks.server_agreement import run_typist


async def test_the_server_shows_what_the_commands_report(tmp_path):
    typist, problems = await run_typist(tmp_path, edits=6, seed=0)
    assert problems == []
    assert len(typist.raised) > 5
