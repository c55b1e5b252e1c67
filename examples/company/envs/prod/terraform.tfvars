project_id = "5f00000000000000000000bb"

zones = [
  { name = "Europe", region = "EU_WEST_1", shards = 2 },
  { name = "America", region = "US_EAST_1", shards = 1 },
  { name = "Asia", region = "AP_SOUTH_1", shards = 1 }, # opened last
]
