from pathlib import Path

import pytest

from crawlproj.admin.backup import mail_configuration
from crawlproj.antenna.notify.mail import DeliveryError, MailServer
from tests.support.mail import Mailbox


@pytest.mark.parametrize("name", ["config.wdb", "巡回先.txt"])
def test_the_saved_bytes_are_attached(name):
    content = "# ①～\r\nPAGE: 日記\n".encode("cp932")
    with Mailbox() as box:
        server = MailServer(box.host, box.port)
        mail_configuration(Path("private", name), content, "a@mail.test, b@mail.test", server)
    (attachment,) = box.messages[0].iter_attachments()
    assert (attachment.get_filename(), attachment.get_payload(decode=True)) == (name, content)
    assert box.recipients == [["a@mail.test", "b@mail.test"]]


def test_a_refusal_is_a_delivery_error():
    with Mailbox() as box:
        box.refusing = True
        with pytest.raises(DeliveryError, match="451"):
            mail_configuration(Path("a.wdb"), b"", ["a@mail.test"], MailServer(box.host, box.port))
