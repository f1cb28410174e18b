from examples.learn_from_reward import train


def test_the_policy_learns_from_the_reward():
    rates = train()
    assert sum(rates[:3]) / 3 < 0.25
    assert sum(rates[-10:]) / 10 > 0.9
