kind = "SHARDED"
teams = [
  { team = "maps", region = "WESTERN_EUROPE" },
  { team = "ads", region = "WESTERN_EUROPE" },
]
