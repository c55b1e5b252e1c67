cloud = "TENANT"
