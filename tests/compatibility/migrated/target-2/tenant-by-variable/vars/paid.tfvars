cloud = "AWS"
size  = "M10"
disk  = 16
