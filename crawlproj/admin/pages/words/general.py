"""The words for every page, for signing in and for errors."""

_GENERAL = {
    "product": ("Antenna admin", "アンテナ管理"),
    "skip": ("Skip to the content", "本文へ移動"),
    "account": ("Account and language", "アカウントと言語"),
    "antennas": ("Antennas", "アンテナ一覧"),
    "back": ("Back to the list", "一覧に戻る"),
    "typed.kept": (
        "You were signed out, and nothing was changed. What you typed returns when you sign in.",
        "ログアウトしていたため、何も変更していません。入力した内容はログイン後に戻ります。",
    ),
    "typed.back": (
        "The form holds what you entered. It is not saved yet.",
        "入力した内容をフォームに戻しました。まだ保存していません。",
    ),
    "typed.no_form": (
        "The form is gone, and nothing was saved. This is what you typed:",
        "フォームがなくなったため、保存していません。入力した内容は次のとおりです。",
    ),
    "cancel": ("Cancel", "キャンセル"),
}
_ACCESS = {
    "sign_in": ("Sign in", "ログイン"),
    "sign_out": ("Sign out", "ログアウト"),
    "first_password": ("Set the first password", "最初のパスワードを設定"),
    "change_password": ("Change password", "パスワード変更"),
    "password": ("Password", "パスワード"),
    "old_password": ("Current password", "現在のパスワード"),
    "new_password": ("New password", "新しいパスワード"),
    "new_password_hint": ("At least 8 characters.", "8 文字以上にしてください。"),
    "again": ("The same again", "もう一度入力"),
    "token": ("One-time token", "ワンタイムトークン"),
    "token_hint": (
        "Printed on the terminal when the server started.",
        "サーバーの起動時に端末に表示されたものです。",
    ),
    "password_changed": ("The password is changed.", "パスワードを変更しました。"),
    "refused.mismatch": ("The two passwords differ.", "2 つのパスワードが一致しません。"),
    "refused.wrong_token": ("This is not the token on the terminal.", "トークンが違います。"),
    "refused.wrong_password": ("The password is wrong.", "パスワードが違います。"),
    "refused.too_short": ("This has fewer than 8 characters.", "8 文字に足りません。"),
    "refused.too_many": (
        "Too many attempts. Try again in {:,} s.",
        "試行回数が多すぎます。{:,} 秒後にやり直してください。",
    ),
}
_ERRORS = {
    "error": ("That did not work", "処理できませんでした"),
    "error.host": (
        "This server does not answer to that host name.",
        "このホスト名では利用できません。",
    ),
    "error.csrf": (
        "The form has expired, and nothing was changed. Go back, reload it and send it again.",
        "フォームの有効期限が切れたため、何も変更していません。"
        "戻って再読み込みし、もう一度送信してください。",
    ),
    "error.signed_out": (
        "You are signed out, and nothing was changed. Please sign in.",
        "ログアウトしているため、何も変更していません。ログインしてください。",
    ),
    "error.gone": (
        "This entry was deleted or renamed.",
        "この項目は削除されたか、名前が変わりました。",
    ),
    "error.file": (
        "A file of this antenna cannot be used.",
        "このアンテナのファイルを利用できません。",
    ),
    "error.keeper": (
        "The server cannot use its password file. Its error log names the cause.",
        "サーバー上のパスワードファイルを利用できません。原因はサーバーのエラーログにあります。",
    ),
    "error.404": ("There is no such page.", "ページが見つかりません。"),
    "error.413": ("What you sent is too large.", "送信したデータが大きすぎます。"),
    "error.500": (
        "Something went wrong. The server's log has the details.",
        "内部エラーが発生しました。詳細はサーバーのログにあります。",
    ),
    "error.other": ("The request was not understood.", "このリクエストは処理できません。"),
}
WORDS = _GENERAL | _ACCESS | _ERRORS
