resource "mongodbatlas_teams" "operators" {
  org_id    = "76543210fedcba9876543210"
  name      = "operators"
  usernames = ["operator@example.com"]
}

output "team" {
  value = mongodbatlas_teams.operators.team_id
}
