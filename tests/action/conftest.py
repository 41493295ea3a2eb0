import pytest

from tests.action.job import Job


@pytest.fixture
def job(tmp_path):
    job = Job(tmp_path)
    yield job
    job.github.close()
