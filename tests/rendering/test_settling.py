from crawlproj.downloader.rendering.settling import PageState, Settling


def settles_at(looks, **state):
    settling = Settling()
    for look in looks:
        settling.note(look)
        if settling.is_settled(look, **state):
            return look.now
    return None


def test_a_timer_that_is_overdue_on_a_busy_machine_is_still_awaited():
    assert settles_at(PageState(True, now, 0.5, 10, 1) for now in range(60)) is None


def test_a_distant_timer_is_awaited_only_by_an_empty_page():
    looks = [PageState(True, now / 10, 4, 10, 1) for now in range(30)]
    assert settles_at(looks) == 0.2
    assert settles_at(looks, is_unfilled=True) is None


def test_a_carousel_settles():
    assert settles_at(PageState(True, now, now + 1, 10, now) for now in range(60)) == 5


def test_polling_is_not_awaited_but_further_pages_of_data_are():
    settling = Settling()
    polls = [f"/poll?_={1700000000000 + n}" for n in range(3)]
    pages = [f"/list?page={n}" for n in range(3)]
    awaited = [settling.request_began(url, b"", is_data=True) for url in polls + pages]
    assert awaited == [True, True, False, True, True, True]
