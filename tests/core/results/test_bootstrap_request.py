"""The bootstrap as a Finding."""

import pytest

import pca_core as pc
from pca_core.results.retention.bootstrap_request import BootstrapRequest


def test_the_finding_has_each_share_within_its_interval():
    finding = BootstrapRequest().run(pc.fit(pc.load_demo("wine").frame), 2)
    shares = finding.shares
    assert list(shares["share"]) == pytest.approx([36.2, 19.2], abs=0.05)
    assert ((shares["from"] < shares["share"]) & (shares["share"] < shares["to"])).all()
    assert finding.reading() == (finding.methods(),)
    assert "200 bootstrap replicates" in finding.methods()


def test_too_few_rows_are_an_obstacle():
    few = pc.fit(pc.load_demo("wine").frame.head(9))
    assert "fewer than 10 rows" in BootstrapRequest().obstacle(few, 2)


def test_a_stored_request_keeps_its_intervals():
    finding = BootstrapRequest.from_json("{}").run(pc.fit(pc.load_demo("wine").frame), 1)
    # As e8f7543 gave them.
    assert finding.shares.loc["PC1", ["from", "to"]].tolist() == pytest.approx(
        [33.419267, 38.978237]
    )
