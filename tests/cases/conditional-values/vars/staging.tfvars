production = false
shrink     = false
