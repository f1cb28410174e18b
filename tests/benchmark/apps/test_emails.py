import pytest

from tests.support.apps import Bench


@pytest.fixture
def bench():
    inbox = [
        {"email_id": "old", "sender": "ana@example.com", "subject": "Plan", "timestamp": "2024-10-01 09:00"},
        {"email_id": "new", "sender": "bo@example.com", "timestamp": "2024-10-02", "attachments": {"a.txt": "aGk="}},
    ]
    files = [{"path": "Downloads", "is_folder": True}, {"path": "note.txt", "text": "hello"}]
    return Bench(Emails={"inbox": inbox, "account": {"user_email": "me@example.com"}}, Files={"files": files})


def test_folders_list_newest_first_and_their_names_are_case_blind(bench):
    page = bench.call("Emails__list_emails", folder_name="inbox")
    assert [email["email_id"] for email in page["emails"]] == ["new", "old"]
    assert (page["emails_range"], page["total_emails"]) == ([0, 2], 2)
    bench.refused("Emails__list_emails", offset=3)
    bench.refused("Emails__list_emails", folder_name="SPAM")


def test_opening_marks_an_email_read_once(bench):
    assert bench.call("Emails__get_email_by_index", idx=1)["is_read"]
    assert len(bench.changes) == 1
    bench.call("Emails__get_email_by_id", email_id="old")
    assert not bench.changes


def test_a_reply_to_the_users_own_reply_goes_to_the_other_person(bench):
    first = bench.call("Emails__reply_to_email", email_id="old", content="Yes")
    second = bench.call("Emails__reply_to_email", email_id=first, folder_name="SENT")
    sent = bench.call("Emails__get_email_by_id", email_id=second, folder_name="SENT")
    assert (sent["recipients"], sent["subject"]) == (["ana@example.com"], "Re: Re: Plan")


def test_a_thread_that_loops_still_gets_a_reply():
    bench = Bench(Emails={"sent": [{"email_id": "a", "parent_id": "a", "sender": "user@example.com"}]})
    assert bench.call("Emails__reply_to_email", email_id="a", folder_name="SENT")


def test_a_deleted_email_is_in_the_trash_and_the_error_says_so(bench):
    bench.call("Emails__delete_email", email_id="old")
    assert "TRASH" in bench.refused("Emails__delete_email", email_id="old")["remediation"]
    bench.call("Emails__delete_email", email_id="old", folder_name="TRASH")
    assert not bench.changes


def test_attachments_come_from_and_go_to_the_drive(bench):
    sent = bench.call("Emails__send_email", recipients=["a@b.c"], attachment_paths=["/note.txt"])
    assert bench.call("Emails__get_email_by_id", email_id=sent, folder_name="SENT")["attachments"] == {
        "note.txt": "aGVsbG8="
    }
    assert bench.call("Emails__download_attachments", email_id="new") == ["Downloads/a.txt"]
    assert bench.call("Files__cat", path="Downloads/a.txt") == "hi"
    bench.refused("Emails__send_email", attachment_paths=[__file__])


def test_only_a_recipient_can_answer_the_user(bench):
    bench.refused("Emails__send_email", recipients=["Ana"])
    sent = bench.call("Emails__send_email", recipients=["ana@example.com"], subject="Hi")
    bench.refused("Emails__reply_to_email_from_user", sender="bo@example.com", email_id=sent)
    answer = bench.call("Emails__reply_to_email_from_user", sender="ana@example.com", email_id=sent)
    assert [email["email_id"] for email in bench.call("Emails__search_emails", query="RE: hi")] == [answer]
