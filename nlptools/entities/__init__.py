"""Named entities: a CRF over BILOU labels, helped by a list of the names seen in training."""
