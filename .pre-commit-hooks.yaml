# Both hooks work on the whole module of each file, so they must not run in parallel.
- id: tf-migrate-check
  name: tf-migrate check
  description: Fail if Terraform for MongoDB Atlas needs migrating. Writes nothing.
  entry: tf-migrate rewrite --check
  language: python
  files: &terraform-files >-
    (?x)(^|/)(
    [^./][^/]*\.(tf|tofu|tfvars|hcl|json|ya?ml|csv|tftpl)
    |\.terraform\.lock\.hcl|\.tf-migrate\.toml
    )$
  require_serial: true

- id: tf-migrate
  name: tf-migrate
  description: Migrate Terraform for MongoDB Atlas in place.
  entry: tf-migrate rewrite
  language: python
  files: *terraform-files
  require_serial: true
