"""`make bench`: the product beside bare baselines and a peer, as ratios from one run."""
