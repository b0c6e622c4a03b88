"""The words for the forms."""

_EDITING = {
    "new.PAGE": ("Add a page", "ページを追加"),
    "new.REMOTE": ("Add a remote", "リモートを追加"),
    "save": ("Save", "保存"),
    "saved": ("Saved “{}”.", "「{}」を保存しました。"),
    "added": ("Added “{}”.", "「{}」を追加しました。"),
    "deleted": ("Deleted “{}”.", "「{}」を削除しました。"),
    "added_many": ("Pages added: {:,}.", "{:,} 件を追加しました。"),
    "skipped": ("Skipped {}: {}", "{} は追加していません: {}"),
    "skipped_more": ("Also skipped: {:,} more.", "ほかに {:,} 件を追加していません。"),
    "none_added": ("None of these was added.", "どの URL も追加していません。"),
    "already_deleted": ("The entry is deleted.", "この項目は削除済みです。"),
    "chosen": ("With the ticked entries:", "選んだ項目を:"),
    "chosen.private": ("Make private", "非公開にする"),
    "chosen.public": ("Make public", "公開する"),
    "chosen.delete": ("Delete…", "削除する…"),
    "chosen.none": ("Tick at least one entry first.", "先に項目を選んでください。"),
    "chosen.confirm": ("Delete these entries ({:,})?", "この {:,} 件を削除しますか？"),
    "chosen.history": (
        "They leave the file. A page that you add again within 90 days gets its history back.",
        "設定ファイルから取り除きます。90 日以内に登録し直せば、履歴は元に戻ります。",
    ),
    "chosen.conflict": (
        "Nothing was changed: the file was edited meanwhile. Please try again.",
        "設定ファイルが他で変更されたため、何も変更していません。もう一度お試しください。",
    ),
    "done.delete": ("Entries deleted: {:,}.", "{:,} 件を削除しました。"),
    "done.private": ("Pages now private: {:,}.", "{:,} 件を非公開にしました。"),
    "done.public": (
        "Pages now public: {:,}. The next check publishes them.",
        "{:,} 件を公開にしました。次の巡回から掲載されます。",
    ),
    "still_private": (
        "Still private for a login or a secret header: {:,}. To publish one, edit it.",
        "ログイン情報や秘密のヘッダーがある {:,} 件は非公開のままです。"
        "公開するには個別に編集してください。",
    ),
    "republished": ("The published files are up to date.", "公開ファイルも更新しました。"),
    "not_republished": (
        "The published files could not be rewritten, so visitors still see the old ones: {}",
        "公開ファイルを書き換えられなかったため、変更前の内容が公開されたままです: {}",
    ),
    "republish": ("Try again", "再試行"),
    "added_beside": (
        "The file had been edited meanwhile. That edit is kept.",
        "設定ファイルは他で変更されていました。その変更も残っています。",
    ),
    "correct": (
        "Nothing was saved. Please correct:",
        "保存していません。次の項目を直してください:",
    ),
    "unwritable": ("The file cannot be saved: {}", "設定ファイルを保存できません: {}"),
    "confirm": ("Delete “{}”?", "「{}」を削除しますか？"),
    "confirm.PAGE": (
        "It leaves the file. If you add it again within 90 days, its history returns.",
        "設定ファイルから取り除きます。90 日以内に登録し直せば、履歴は元に戻ります。",
    ),
    "confirm.REMOTE": (
        "This antenna will no longer use that one's results.",
        "このリモートアンテナの情報は使われなくなります。",
    ),
    "conflict": (
        "Not saved: the file was edited meanwhile",
        "保存していません: 設定ファイルが他で変更されました",
    ),
    "conflict_entry": (
        "This entry now reads as follows. "
        "The form keeps your edits and takes in the others. Look it over and save again.",
        "この項目は現在、次の内容です。フォームには入力した内容を残し、"
        "それ以外の変更を取り込みました。確認して、もう一度保存してください。",
    ),
    "conflict_file": (
        "That edit did not touch this entry. Save again to keep both.",
        "この項目は変更されていません。もう一度保存すれば、両方の変更が残ります。",
    ),
    "conflict_gone": (
        "This entry was deleted or renamed. "
        "What you typed is below, and can be added as a new entry.",
        "この項目は削除されたか、名前が変わりました。"
        "入力した内容は、新しい項目として追加できます。",
    ),
    "conflict_delete": (
        "Not deleted: the file was edited meanwhile. This is the entry as it is now.",
        "設定ファイルが他で変更されたため、削除していません。現在の内容は次のとおりです。",
    ),
    "conflict_import": (
        "The file was edited at the same moment. Please import again.",
        "設定ファイルが同時に変更されました。もう一度取り込んでください。",
    ),
    "blank": ("(empty)", "（空欄）"),
    "mailed": ("A copy of the file was mailed.", "設定ファイルの控えをメールで送りました。"),
    "mail_failed": (
        "The file is saved, but its copy could not be mailed: {}",
        "保存はできましたが、控えのメールを送れませんでした: {}",
    ),
    "mail_refused": (
        "The mail server refused the copy for {}.",
        "{} 宛ての控えはメールサーバーに拒否されました。",
    ),
    "opml": ("Import and export", "取り込みと書き出し"),
    "import": ("Import", "取り込む"),
    "import_file": ("OPML file to import", "取り込む OPML ファイル"),
    "import_hint": (
        "From a feed reader or another antenna. Pages that are already here are skipped.",
        "フィードリーダーや他のアンテナから書き出したものです。登録済みのページは飛ばします。",
    ),
    "imported": (
        "Pages added: {:,}. Skipped: {:,} (watched already, or with no http(s) address).",
        "{:,} 件を追加し、登録済みか http(s) の URL がない {:,} 件を飛ばしました。",
    ),
    "choose_file": ("Choose a file first.", "ファイルを選んでください。"),
    "export": ("Download as OPML", "OPML で書き出す"),
    "export_hint": (
        "Addresses and titles, for a feed reader. Patterns are not in it, so it is no backup.",
        "フィードリーダー向けの URL とタイトルの一覧です。"
        "KEY などは含まないため、バックアップにはなりません。",
    ),
}
_FIELDS = {
    "naming": ("How it is shown", "表示"),
    "fetching": ("How it is fetched", "取得のしかた"),
    "detecting": ("What counts as a change", "更新の判定"),
    "URI": ("Address", "URL"),
    "URI.hint": (
        "The link that readers get. Everything else is optional.",
        "読者に見せるリンクです。ほかの項目は省略できます。",
    ),
    "URI.REMOTE": ("The other antenna's page.", "相手のアンテナのページです。"),
    "TITLE": ("Title", "タイトル"),
    "TITLE.hint": ("If empty, the page's own.", "空欄ならページのタイトルを使います。"),
    "TITLE.REMOTE": ("The other antenna's name.", "相手のアンテナの名前です。"),
    "AUTHOR": ("Author", "作者"),
    "AUTHOR.hint": ("If empty, as the page says.", "空欄ならページの記載を使います。"),
    "AUTHOR.REMOTE": ("Who keeps it.", "相手のアンテナの管理者です。"),
    "COMMENT": ("Comment", "コメント"),
    "COMMENT.hint": ("Shown to readers under the title.", "タイトルの下に表示されます。"),
    "NAME": ("Name in the file", "識別名"),
    "NAME.hint": (
        "Unique. If empty, it is made from the address.",
        "重複しない名前です。空欄なら URL から付けます。",
    ),
    "MARK": ("Mark", "マーク"),
    "MARK.hint": (
        "On the classic page, it labels times from this remote.",
        "従来形式のページで、このリモートから得た日時に付く印です。",
    ),
    "PRIVATE": ("Private", "非公開"),
    "PRIVATE.hint": (
        "Keeps it out of every published file. By default, only with a login or a secret header.",
        "公開するファイルに載せません。既定では、ログイン情報や秘密のヘッダーがあるときだけ非公開です。",
    ),
    "METHOD": ("Method", "取得方法"),
    "METHOD.hint": (
        "GET and HEAD are skipped when a remote has fresh word.",
        "GET と HEAD は、リモートに新しい情報があれば省略されます。",
    ),
    "KEY": ("Line with the time", "更新日時のある行"),
    "KEY.hint": (
        "A regular expression, such as Updated.* Rarely needed; “Try it” shows the candidates.",
        "「最終更新.*」のような正規表現です。通常は不要で、「試す」で候補の行を確認できます。",
    ),
    "SELECT": ("Compare only", "比較する範囲"),
    "SELECT.hint": (
        "CSS, XPath or JSONPath, such as #news, //main or $.price",
        "「#news」「//main」「$.price」のような CSS、XPath、JSONPath です。",
    ),
    "DROP": ("Leave out", "除外する範囲"),
    "DROP.hint": (
        "The same kinds of selector. What it picks is not compared.",
        "同じ形式のセレクターです。一致した範囲は比較しません。",
    ),
    "WHEN": ("Notify only when", "通知する条件"),
    "WHEN.hint": (
        "A regular expression for an added line, or a bound for the number, such as < 5000",
        "追加された行に対する正規表現か、「< 5000」のような数値の条件です。",
    ),
    "HEADER": ("Request headers", "リクエストヘッダー"),
    "HEADER.hint": (
        "One “Name: value” on each line. They go to this site alone and are never published.",
        "1 行に 1 つ「名前: 値」と書きます。このサイトにだけ送り、公開しません。",
    ),
    "RENDER": ("Run its scripts", "スクリプトを実行する"),
    "RENDER.hint": (
        "Opens it in a browser, for a page whose text needs JavaScript.",
        "本文の表示に JavaScript が必要なページを、ブラウザーで開きます。",
    ),
    "IGNORE": ("Ignore", "無視する部分"),
    "IGNORE.hint": (
        "A regular expression. What it matches is no change.",
        "正規表現です。一致した部分の変化は更新と見なしません。",
    ),
    "VIRTUAL": ("Fetch instead", "代わりに取得する URL"),
    "VIRTUAL.hint": (
        "Another address to check, such as the page's feed.",
        "フィードなど、実際に確認する URL です。",
    ),
    "VIRTUAL.REMOTE": (
        "The URL of its hina.di, hina.txt or LIRS file, gzipped or not.",
        "hina.di、hina.txt、LIRS の URL です。gzip 圧縮も読めます。",
    ),
    "REVERTS": ("Count reverts", "差し戻しも更新とする"),
    "REVERTS.hint": (
        "Whether a return to an earlier version is a change. By default it is (ANTENNA_REVERTS).",
        "以前の内容に戻ったときも更新と見なします。既定では見なします（ANTENNA_REVERTS）。",
    ),
    "EVERY": ("Check every", "巡回の間隔"),
    "EVERY.hint": (
        "Such as 30m, 6h or 1d. If empty, as often as the other pages.",
        "「30m」（30 分）「6h」（6 時間）「1d」（1 日）のように書きます。"
        "空欄ならほかのページと同じです。",
    ),
    "SAVEAS": ("Keep a copy as", "控えの名前"),
    "SAVEAS.hint": (
        "With any name here, the last good copy covers an outage.",
        "名前を付けると、取得できないときに前回の控えを使います。",
    ),
    "TIMEZONE": ("Time zone", "タイムゾーン"),
    "TIMEZONE.hint": (
        "Of a hina.txt that is not in Japanese time, such as Europe/Paris.",
        "hina.txt が日本時間でないときに「Europe/Paris」のように指定します。",
    ),
}
_CHOICES = {
    "choice.": ("Default", "既定"),
    "choice.yes": ("Yes", "はい"),
    "choice.no": ("No", "いいえ"),
    "choice.GET": ("GET: read the page", "GET: 本文を読む"),
    "choice.HEAD": ("HEAD: ask the server's time (default)", "HEAD: サーバーの日時を見る（既定）"),
    "choice.GET2": ("GET2: always read the page", "GET2: 必ず本文を読む"),
    "choice.HEAD2": ("HEAD2: always ask the server's time", "HEAD2: 必ずサーバーの日時を見る"),
    "choice.REMOTE": ("REMOTE: rely on remotes", "REMOTE: リモートの情報だけを使う"),
}
_PROBLEMS = {
    "problem.required": ("This is needed.", "入力してください。"),
    "problem.bad_url": (
        "This is not a valid http or https address. ({})",
        "http または https の URL として正しくありません。（{}）",
    ),
    "problem.local_file": (
        "A file on the server cannot be named here. Give an http or https address.",
        "サーバー上のファイルは指定できません。http または https の URL を入力してください。",
    ),
    "problem.line_break": (
        "A value cannot hold a line break or another control character.",
        "改行などの制御文字は使えません。",
    ),
    "problem.unencodable": (
        "The file's encoding cannot hold this character: {}",
        "設定ファイルの文字コードでは表せない文字です: {}",
    ),
    "problem.duplicate_name": ("Another entry has this name.", "同じ名前の項目がすでにあります。"),
    "problem.duplicate_url": ("This page is already watched.", "このページは登録済みです。"),
    "problem.bad_pattern": (
        "This is not a valid regular expression. ({})",
        "正規表現が正しくありません。（{}）",
    ),
    "problem.bad_selector": (
        "This is not a valid CSS selector, XPath or JSONPath. ({})",
        "CSS セレクター、XPath、JSONPath として正しくありません。（{}）",
    ),
    "problem.bad_condition": (
        "This is neither a regular expression nor a bound such as < 5000. ({})",
        "正規表現としても「< 5000」のような条件としても正しくありません。（{}）",
    ),
    "problem.bad_header": (
        "Write one “Name: value” on each line. ({})",
        "1 行に 1 つ「名前: 値」と書いてください。（{}）",
    ),
    "problem.read_only": (
        "A urlwatch file is read-only here. Edit it in a text editor.",
        "urlwatch の設定ファイルは、ここでは閲覧のみです。テキストエディターで編集してください。",
    ),
    "problem.bad_choice": ("Choose one of: {}", "次のいずれかを選んでください: {}"),
    "problem.bad_zone": (
        "This zone is unknown. Use a name like Europe/Paris.",
        "不明なタイムゾーンです。「Europe/Paris」のように指定してください。",
    ),
    "problem.bad_interval": (
        "Write a number and m, h or d, such as 30m, 6h or 1d.",
        "「30m」「6h」「1d」のように、数字に m、h、d のいずれかを付けてください。",
    ),
    "problem.several_urls": (
        "These are several addresses. They can be added together, but not tried or edited so.",
        "URL が複数あります。追加はまとめてできますが、"
        "試すときと編集するときは 1 つにしてください。",
    ),
    "problem.too_long": ("This is too long. The limit is {}.", "長すぎます。上限は {} です。"),
    "problem.unsupported": (
        "This kind of file cannot hold that. A .wdb file can.",
        "この形式の設定ファイルには保存できません。.wdb なら保存できます。",
    ),
    "problem.bad_opml": ("This cannot be read as OPML. ({})", "OPML として読めません。（{}）"),
    "problem.unfaithful": (
        "The file would not read back as you meant it, so it was left alone.",
        "入力どおりに読み戻せないため、設定ファイルは変更していません。",
    ),
}
WORDS = _EDITING | _FIELDS | _CHOICES | _PROBLEMS
