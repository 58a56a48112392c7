import pytest

from tests.harness.site import SUITE_POSTGRES
from tests.system import chaos


@pytest.mark.starts_a_site
def test_nothing_is_lost_when_parts_die_and_messages_go_astray(tmp_path):
    """Embedded under `make test`; under `make test-scale`, each of seven parts dies once."""
    kills = 7 if SUITE_POSTGRES else 4
    assert chaos.run(tmp_path, bool(SUITE_POSTGRES), kills, cycles=8, seed=1) > 200
