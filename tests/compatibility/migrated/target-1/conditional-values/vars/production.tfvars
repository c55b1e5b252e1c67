production = true
