iops = 3500
