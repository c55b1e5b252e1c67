"""The Lark grammar of HCL's native syntax."""
