resource "mongodbatlas_teams" "operators" {
  org_id    = "76543210fedcba9876543210"
  name      = "operators"
  usernames = ["operator@example.com"]
}

resource "mongodbatlas_project_ip_access_list" "office" {
  project_id = var.project_id
  ip_address = "203.0.113.7"
}

output "team" {
  value = mongodbatlas_teams.operators.team_id
}
