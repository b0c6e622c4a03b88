import ssl

import pytest
import trustme

from crawlproj.antenna.notify.mail import MailServer, send_mail
from crawlproj.antenna.notify.notices import DeliveryError, mail_text, notice_of, send_webhook
from tests.antenna.made_checks import TOKYO, made
from tests.support.mail import Mailbox
from tests.support.webhook import Webhook

DIARY = {"url": "https://me:pw@example.com/", "title": "日記"}
NOTICE = notice_of(made("a", 1, added=["新刊 <!channel>"], removed=["old"], target=DIARY))


@pytest.fixture
def tls(tmp_path, monkeypatch):
    """A server's context, and a function that makes its issuer trusted."""
    issuer, context = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    issuer.issue_cert("127.0.0.1").configure_cert(context)
    issuer.cert_pem.write_to_path(tmp_path / "ca.pem")
    return context, lambda: monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ca.pem"))


def call(url):
    send_webhook(url, [NOTICE], title="Antenna", user_agent="test", timeout=10)


def mail(box, subject="Hello", to="reader@example.com", attachment=None, **server):
    server = MailServer(box.host, box.port, **server)
    send_mail(server, "antenna@example.com", [to], subject, "本文", attachment)


def test_the_webhook_gets_one_post():
    with Webhook() as hook:
        call(hook.url.replace("//", "//me:p%40ss@"))
    (post,) = hook.posts
    assert post.path == "/hooks/secret-token"
    assert post.headers["Authorization"] == "Basic bWU6cEBzcw=="
    assert "日記".encode() in post.body
    text = "Antenna: 1 page changed\n• 日記 https://example.com/\n  + 新刊 ＜!channel＞"
    assert hook.payloads == [{"antenna": "Antenna", "text": text, "changes": [NOTICE]}]


@pytest.mark.parametrize("status", [302, 307, 404, 500])
def test_only_2xx_is_a_delivery(status):
    with Webhook() as hook:
        hook.status = status
        with pytest.raises(DeliveryError, match=f"^webhook at {hook.origin}: HTTP {status}"):
            call(hook.url.replace("//", "//me:pw@"))
    assert len(hook.posts) == 1


def test_the_webhook_goes_through_the_environments_proxy(monkeypatch, closed_port):
    url = f"http://127.0.0.1:{closed_port}/secret"
    with pytest.raises(DeliveryError, match=f"{closed_port}: Connection refused$"):
        call(url)
    with Webhook() as proxy:
        monkeypatch.setenv("http_proxy", proxy.origin)
        monkeypatch.setenv("no_proxy", "")
        call(url)
    assert proxy.posts[0].path == url


def test_the_webhooks_certificate_is_verified(tls):
    context, trust = tls
    with Webhook(tls=context) as hook:
        with pytest.raises(DeliveryError, match="certificate"):
            call(hook.url)
        trust()
        call(hook.url)
    assert len(hook.posts) == 1


def test_mail_text():
    assert mail_text([NOTICE], title="朝", language="ja", zone=TOKYO) == (
        "[朝] 日記 が更新されました",
        "日記\nhttps://example.com/\n2024-05-17 07:00 JST 更新\n  + 新刊 <!channel>\n  - old\n",
    )


@pytest.mark.parametrize("subject", ["更新\r\nBcc: x@example.com", "=?utf-8?q?a=0ABcc:_x?="])
def test_mail_arrives_with_no_header_added(subject):
    with Mailbox() as box:
        mail(box, subject, attachment=("結果.csv", b"a,b"))
        with pytest.raises(DeliveryError, match="not a mail address"):
            mail(box, to="reader@example.com\nBcc: x@example.com")
    (message,) = box.messages
    assert "Bcc" not in message
    assert box.recipients == [["reader@example.com"]]
    assert message.get_body().get_content().strip() == "本文"
    assert [part.get_filename() for part in message.iter_attachments()] == ["結果.csv"]


def test_refused_mail_names_the_cause():
    with Mailbox() as box:
        with pytest.raises(DeliveryError, match="STARTTLS"):
            mail(box, tls=True)
        box.refusing = True
        with pytest.raises(DeliveryError, match="451 Try again later"):
            mail(box)


@pytest.mark.filterwarnings("ignore:Requiring AUTH")
@pytest.mark.parametrize(("offered", "asked"), [("starttls", "tls"), ("tls", "ssl")])
def test_mail_needs_a_trusted_certificate_and_the_password(tls, offered, asked):
    context, trust = tls
    with Mailbox(login=("me", "right"), **{offered: context}) as box:
        with pytest.raises(DeliveryError, match="certificate"):
            mail(box, user="me", password="right", **{asked: True})
        trust()
        with pytest.raises(DeliveryError, match="password was refused"):
            mail(box, user="me", password="wrong", **{asked: True})
        mail(box, user="me", password="right", **{asked: True})
    assert len(box.messages) == 1


def digest(notices):
    with Webhook() as hook:
        send_webhook(hook.url, notices, title="A", user_agent="test", timeout=10)
    return hook.payloads[0]["text"].splitlines()


def test_the_digest_counts_pages_and_gives_their_newest_changes():
    runs = ((2, "old"), (1, "new"))
    lines = digest(
        [notice_of(made(f"p{n}", age, added=[text])) for age, text in runs for n in range(18)]
    )
    assert (lines[0], lines[-1]) == ("A: 18 pages changed", "… and 8 more")
    assert lines[2:-1:2] == ["  + new"] * 10


def test_the_digest_shows_the_changed_end_of_a_line():
    check = made("a", 1, added=["x" * 300 + "new"], removed=["x" * 300 + "old"])
    assert digest([notice_of(check)])[2] == f"  + …{'x' * 20}new"
