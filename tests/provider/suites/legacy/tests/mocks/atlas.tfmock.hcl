mock_resource "mongodbatlas_cluster" {
  defaults = {
    # What the application connects to.
    srv_address  = "mongodb+srv://orders.example"
    mongo_uri    = "mongodb://orders.example:27017"
    container_id = "container-1" # made by Atlas
    disk_size_gb = 40
    state_name   = "IDLE"
  }
}
