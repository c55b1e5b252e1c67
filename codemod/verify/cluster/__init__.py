"""One cluster in a plan: what Atlas has, what is planned, and where that is written."""
