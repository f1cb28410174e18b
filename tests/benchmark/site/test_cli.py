from tests.support.installation import Installation
from tests.support.waiting import free_port


def test_play_needs_no_database_and_no_data_folder(tmp_path):
    installation = Installation(tmp_path, DATABASE_URL=f"postgresql://127.0.0.1:{free_port()}/absent")
    (tmp_path / "calls.json").write_text("[]")
    assert installation.json("play", "calendar-sandbox", "calls.json")["steps"] == []
    assert not installation.home.exists()
