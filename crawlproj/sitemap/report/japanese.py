"""The report's phrases in Japanese. translation.py explains the marks; the first match wins."""

_PAGE = {
    "site report": "サイト点検レポート",
    "no problems found": "問題は見つかりませんでした",
    "{n} finding(s)": "問題 {} 件",
    "the run failed": "点検に失敗しました",
    "the run failed, with {n} finding(s)": "点検に失敗しました（判明した問題 {} 件）",
    "The run failed, so this report may be incomplete.": (
        "点検に失敗したため、このレポートには漏れがあるかもしれません。"
    ),
    "{n} URL(s) checked on disk": "ディスク上で {} 件の URL を点検",
    "{n} URL(s) checked live": "公開サイトで {} 件の URL を点検",
    "{n} for the sitemap": "サイトマップの対象は {} 件",
    "not counted": "件数に含めず",
    "Sections": "項目",
    "Not checked": "未点検",
    "{n} outside link(s) (-a check_external=true)": "外部リンク {} 件（-a check_external=true）",
    "unlinked files and .htaccess lines (-a root=FOLDER)": (
        "リンクのないファイルと .htaccess の記述（-a root=フォルダー）"
    ),
    ".htaccess files (-a access_check=true)": ".htaccess（-a access_check=true）",
    "Filter by URL, text or reason": "URL・文字列・理由で絞り込む",
    "One page: file or URL": "ページを指定",
    "Export CSV": "CSV で保存",
    "Only this page": "このページのみ",
    "{} more": "ほか {} 件",
    "{} match": "{} 件が該当",
    "{} matches": "{} 件が該当",
    "Page: {}": "ページ: {}",
    "Filter: {}": "絞り込み: {}",
    "No filter": "絞り込みなし",
    "urgent": "至急",
    "problem": "問題",
    "note": "参考",
    "Level": "重要度",
    "Section": "項目",
    "Kind": "種類",
    "Target": "対象",
    "Note": "説明",
    "Page URL": "ページの URL",
    "File": "ファイル",
    "Line": "行",
    "Column": "桁",
    "Link text": "リンクの文字列",
    "on {n} page(s)": "{} ページに記載",
    "{n} URL(s) on {n} page(s)": "URL {} 件、{} ページに記載",
    "{n} URL(s)": "URL {} 件",
    "{n} file(s)": "{} ファイル",
    "{n} file(s), {t}": "{} ファイル、{}",
    "{n} byte(s)": "{} バイト",
    "{n} fragment(s)": "アンカー {} 件",
    "pages per depth": "階層別のページ数",
    "Pages per depth": "階層別のページ数",
    "The fewest clicks from a start page. Link to important pages from near the top.": (
        "開始ページからの最短クリック数です。大切なページには浅い階層からリンクしてください。"
    ),
    "Depth": "階層",
    "Pages": "ページ数",
    "cut": "未点検",
    "The depth limit cut {n} URL(s), and whatever only they lead to. Raise depth to check them.": (
        "階層の上限により、{} 件の URL とその先は未点検です。depth を増やすと点検できます。"
    ),
}
_SECTIONS = {
    "Exposed files": "露出したファイル",
    "Broken links": "リンク切れ",
    "Missing fragments": "アンカー切れ",
    "Errors": "エラー",
    "Unlinked files": "リンクのないファイル",
    ".htaccess pitfalls": ".htaccess の問題",
    "Ignored rules": "無視されるルール",
    "Not in the sitemap": "サイトマップ対象外",
    "No link leads to these, yet anyone who guesses a name can fetch them.": (
        "どこからもリンクされていませんが、名前を推測すれば誰でも取得できます。"
    ),
    "{t} Links below the depth limit were not seen.": "{}上限より深い階層のリンクは見ていません。",
}
# Each kind of finding is followed by its advice.
_KINDS = {
    "Closed only by .htaccess": ".htaccess だけで保護されたファイル",
    "This server ignores .htaccess, so anyone can fetch these. Move them out of the root, "
    "or close them in the server's own configuration.": (
        "このサーバーは .htaccess を読まないため、誰でも取得できます。"
        "公開フォルダーの外へ移すか、サーバー本体の設定で制限してください。"
    ),
    "Private, yet open to anyone": "誰でも取得できる非公開ファイル",
    "Move these out of the root or close them, and remove any symbolic link that opens them.": (
        "公開フォルダーの外へ移すかアクセスを制限し、抜け道になるシンボリックリンクは削除してください。"
    ),
    "Lines that open a folder": "フォルダーを公開してしまう行",
    "These let in more visitors than they seem to. Repeat the restriction or remove the line.": (
        "見かけより広くアクセスを許しています。制限を書き足すか、この行を削除してください。"
    ),
    "Lines that break a folder": "サーバーエラーを起こす行",
    "Apache answers 500 there: correct the line.": "Apache が 500 を返します。行を直してください。",
    "Lines that match nobody": "誰にも当てはまらない行",
    "They let in or keep out no one: correct them.": "許可も拒否も働いていません。直してください。",
    "Lines that the host skips": "ホスティング側で無視される行",
    "They have no effect: correct or remove them.": "働いていません。直すか削除してください。",
    "Missing folders": "存在しないフォルダー",
    "Put the folder back or redirect it, and every link into it is mended.": (
        "フォルダーを戻すかリダイレクトすれば、その中へのリンクはまとめて直ります。"
    ),
    "Probably mistyped": "書き間違いと思われるリンク",
    "Correct the link as the note says.": "説明に従ってリンクを直してください。",
    "Spelt differently from the file": "ファイル名と表記が違うリンク",
    "Make the link and the file's name the same. Such links often work on a Mac or on Windows, "
    "and break on the server.": (
        "リンクとファイル名の表記をそろえてください。Mac や Windows では開けても、"
        "サーバーでは切れることがよくあります。"
    ),
    "Missing files": "存在しないファイル",
    "Restore the file, redirect its URL, or change the links.": (
        "ファイルを戻すか、URL をリダイレクトするか、リンクを書き換えてください。"
    ),
    "Folders without an index": "インデックスのないフォルダー",
    "Add an index page, or link to a file in the folder.": (
        "インデックスページを置くか、フォルダー内のファイルへリンクしてください。"
    ),
    "Dangling symbolic links": "参照先のないシンボリックリンク",
    "Restore the link's target, or point it elsewhere.": "参照先を戻すか、張り直してください。",
    "Redirects that never arrive": "ページに着かないリダイレクト",
    "Correct the rule so that it ends at a page.": "ページに着くようにルールを直してください。",
    "Malformed URLs": "形式が正しくない URL",
    "No browser can follow these: correct them in the page.": (
        "どのブラウザーでも開けません。ページの記述を直してください。"
    ),
    "On other sites": "外部サイトへのリンク",
    "Link to the new address or an archived copy, or drop the link.": (
        "移転先かアーカイブへ張り替えるか、リンクを外してください。"
    ),
    "Pages that lack an anchor": "アンカーが見つからないページ",
    "The page opens, but at its top. Give the heading that id, or change the link. "
    "An id that a script adds is not seen.": (
        "ページは開きますが、先頭が表示されます。"
        "見出しにその id を付けるか、リンクを直してください。"
        "スクリプトが付ける id は検出できません。"
    ),
    "Failed": "取得に失敗",
    "Look at the server's log or the file's permissions, and run again.": (
        "サーバーのログやファイルの権限を確かめて、もう一度実行してください。"
    ),
    "Too large to read": "大きすぎて読めないページ",
    "Their links were not checked: raise max_html_size.": (
        "ページ内のリンクは未点検です。max_html_size を増やしてください。"
    ),
    "Loops of symbolic links": "シンボリックリンクの循環",
    "Remove the link that leads to a folder above itself.": (
        "上位のフォルダーを指しているリンクを削除してください。"
    ),
    "Failed on other sites": "外部サイトで取得に失敗",
    "This may pass: check again before you edit.": (
        "一時的な障害かもしれません。直す前にもう一度点検してください。"
    ),
    "Version control": "バージョン管理のデータ",
    "Anyone can rebuild your source and its history from these. Move them out of the root, "
    "and change any password that was ever committed.": (
        "誰でもソースと履歴を復元できます。公開フォルダーの外へ移し、"
        "コミットしたことのあるパスワードはすべて変更してください。"
    ),
    "Keys and passwords": "鍵とパスワード",
    "Going by their names, these hold secrets. Move them out of the root and change the secrets.": (
        "名前から見て秘密情報を含みます。公開フォルダーの外へ移し、鍵やパスワードを変更してください。"
    ),
    "Databases, dumps and logs": "データベース・ダンプ・ログ",
    "These often hold personal data. Move them out of the root.": (
        "個人情報を含むことの多いファイルです。公開フォルダーの外へ移してください。"
    ),
    "Archives": "圧縮ファイル",
    "Unless they are meant as downloads, move them out of the root.": (
        "配布用でなければ、公開フォルダーの外へ移してください。"
    ),
    "Editor and backup copies": "バックアップとエディターの一時ファイル",
    "Delete them. The server sends a script's copy as source, passwords included.": (
        "削除してください。スクリプトのコピーは、パスワードも含めてソースのまま送信されます。"
    ),
    "Pages and drafts": "ページと下書き",
    "Link to those that are ready, and move or close the rest.": (
        "公開してよいものにはリンクを張り、それ以外は移動するか非公開にしてください。"
    ),
    "Other files": "その他のファイル",
    "Delete those that nothing needs. A script may still load some.": (
        "不要なものは削除してください。ただし、スクリプトが読み込んでいる場合もあります。"
    ),
    "Closed to visitors": "閲覧が制限されたページ",
    "Public pages link to these. If that is not meant, drop the links.": (
        "公開ページからリンクされています。意図したものでなければリンクを外してください。"
    ),
    "Cannot be judged from files": "ファイルだけでは判定できない URL",
    "Walk the live site, without a root, to get an answer.": (
        "root を指定せずに公開サイトを点検すると判定できます。"
    ),
    "Excluded": "除外した URL",
    "To have these checked, loosen the option that cut them.": (
        "点検するには、除外の原因になったオプションを緩めてください。"
    ),
    "Redirected": "リダイレクトされる URL",
    "These work. A link to the target saves a request.": (
        "リンクは有効です。転送先へ直接リンクすると、通信が 1 回減ります。"
    ),
    "Open, but not listed": "公開中で掲載しない URL",
    "Nothing to do, unless you expected one to be listed.": (
        "掲載するはずの URL がなければ、対応は不要です。"
    ),
    "On other sites, with no clear answer": "判定できなかった外部リンク",
    "Open these in a browser to be sure.": "ブラウザーで開いて確かめてください。",
    "Unlinked, but expected": "リンクがなくても問題のないファイル",
    "These are a site generator's own files, or were set aside. They are not counted.": (
        "サイト生成ツールが出力したファイルや、対象外にしたファイルです。問題には数えません。"
    ),
    "Ignored": "無視した URL",
    "These do not work, but an option or a pipeline set them aside. They are not counted.": (
        "開けませんが、オプションかパイプラインで対象外になっています。問題には数えません。"
    ),
}
_FAILURES = {
    "start page {}: {t}": "開始ページ {}: {}",
    "give that address as the url": "そのアドレスを url に指定してください",
    "try it with http://": "http:// で試してください",
    "{n} URL(s) went unchecked, as {t}": "{} 件の URL を点検できませんでした: {}",
    "the links of {} ({t}) and {n} other page(s) are unknown": (
        "{}（{}）ほか {} ページのリンクを調べられませんでした"
    ),
    "the links of {} ({t}) are unknown": "{}（{}）のリンクを調べられませんでした",
    "-a allow_partial=true publishes without them": (
        "-a allow_partial=true を付けると、それらを除いて出力します"
    ),
    "no page belongs in the sitemap, so {} was not written": (
        "掲載するページがないため、{} は出力していません"
    ),
    "the list shrank from {n} URLs to {n}, so {} stays as it was": (
        "URL が {} 件から {} 件に減ったため、{} は更新していません"
    ),
    "-a allow_shrink=true publishes it": "-a allow_shrink=true を付けると更新します",
    "the walk was cut short ({})": "点検が途中で打ち切られました（{}）",
}
_REASONS = {
    "probably gone: no link into it works": "中へのリンクがすべて切れており、削除されたようです",
    ".ht* files, which only Apache hides": "Apache でしか隠されない .ht* ファイル",
    "left out by a pipeline": "パイプラインで除外",
    "closed in its own folder, but open through a symbolic link: {}": (
        "元のフォルダーでは非公開ですが、シンボリックリンク経由で取得できます: {}"
    ),
    "https:// is missing before {}": "{} の前に https:// が抜けています",
    "mailto: is missing before {}": "{} の前に mailto: が抜けています",
    "outside the site": "サイトの外を指しています",
    "did you mean {}?": "{} の誤りではありませんか？",
    "{} differs only in letter case": "{} とは大文字・小文字だけが違います",
    "{} differs only in letter case or width": "{} とは大文字・小文字か全角・半角だけが違います",
    "{} differs only in the encoding of its name": "{} とは名前の文字コードだけが違います",
    "{} differs only in Unicode form (the file's name is {})": (
        "{} とは Unicode の正規化形式だけが違います（ファイル名は {}）"
    ),
    "the <base> of {} sends its #fragment links here": (
        "{} の <base> により、ページ内リンクがここを指しています"
    ),
    "no such file": "ファイルがありません",
    "no such file, after {}": "ファイルがありません（{} の適用後）",
    "the folder has no index file": "フォルダーにインデックスファイルがありません",
    "the folder has no index file and no listing": "インデックスファイルも一覧表示もありません",
    "a folder's URL ends in a slash": "フォルダーの URL は / で終わります",
    "the rule rewrites without end": "書き換えルールが循環しています",
    "malformed URL": "URL の形式が正しくありません",
    "the URL is too long": "URL が長すぎます",
    "too long for a sitemap": "サイトマップに載せるには長すぎます",
    "longer than URLLENGTH_LIMIT": "URLLENGTH_LIMIT より長い URL です",
    "deeper than the depth limit": "階層の上限より深い位置にあります",
    "outside the start page's folder": "開始ページのフォルダーの外にあります",
    "matched by SITEMAP_EXCLUDE: {}": "SITEMAP_EXCLUDE に一致: {}",
    "in a user's folder (SITEMAP_FOLLOW_USERS)": "ユーザーのフォルダー内（SITEMAP_FOLLOW_USERS）",
    "in a loop of symbolic links": "シンボリックリンクが循環しています",
    "not canonical": "正規 URL（canonical）が別にある",
    "the same file as another URL": "別の URL と同じファイル",
    "marked noindex": "noindex の指定あり",
    "a folder listing": "フォルダーの一覧表示",
    "extension not accepted": "対象外の拡張子",
    "disallowed by robots.txt": "robots.txt で禁止",
    "dropped by a middleware": "ミドルウェアで除外",
    "no link that was followed leads here": "たどったリンクからは到達できません",
    "answered by a script: only {} knows if it exists": "{} が応答するため、有無を判定できません",
    "larger than SITEMAP_MAX_HTML_SIZE": "SITEMAP_MAX_HTML_SIZE を超えています",
    "larger than DOWNLOAD_MAXSIZE": "DOWNLOAD_MAXSIZE を超えています",
    "{t}, so its links went unread": "{}（リンクは未点検）",
    "not HTML (served as {})": "HTML ではありません（{} として配信）",
    "meta refresh to {}": "meta refresh で {} へ転送",
    "a script leads to {}": "スクリプトで {} へ転送",
    "{n} to {} ({t})": "{1} へ転送（{0}、{2}）",
    "{n} to {}": "{1} へ転送（{0}）",
    "{t}: a wall against robots": "{}: ロボットを拒否しています",
    "{t}: it may still open in a browser": "{}: ブラウザーでは開けるかもしれません",
    "too many redirects": "リダイレクトが多すぎます",
    "redirects to no valid {} URL": "転送先が正しい URL ではありません",
    "timed out": "タイムアウトしました",
    "connection refused": "接続を拒否されました",
    "cannot connect: {}": "接続できません: {}",
    "host name not found": "ホスト名が見つかりません",
    "the response broke off": "応答が途中で切れました",
    "the connection ended without a valid response": "正しい応答がないまま接続が切れました",
    "the certificate is for another host": "証明書のホスト名が違います",
    "the certificate is expired or not from a trusted issuer": (
        "証明書が期限切れか、発行元を信頼できません"
    ),
    "Unauthorized (401)": "認証が必要です（401）",
    "Forbidden (403)": "アクセスが禁止されています（403）",
    "Not Found (404)": "見つかりません（404）",
    "Gone (410)": "削除されています（410）",
    "Too Many Requests (429)": "リクエストが多すぎます（429）",
    "Internal Server Error (500)": "サーバー内部のエラー（500）",
    "Bad Gateway (502)": "ゲートウェイのエラー（502）",
    "Service Unavailable (503)": "サービスを利用できません（503）",
}
JAPANESE = _PAGE | _SECTIONS | _KINDS | _FAILURES | _REASONS
