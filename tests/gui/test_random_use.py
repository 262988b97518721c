from tests.gui.monkey import Monkey


def test_random_use_never_raises_or_shows_a_stale_view(new_app, tmp_path):
    monkey = Monkey(new_app, tmp_path, seed=1)
    monkey.act(150, checking=1)  # At rest after each action, so that a failure repeats.
    monkey.close_dialogs()
    monkey.check()
    assert len({name for name, detail in monkey.log if detail}) >= 9
