-- The postgres image runs this once, on an empty volume. Evidesk and MLflow can't share a database:
-- each keeps its schema's version in a table named alembic_version.
\getenv evidesk_password EVIDESK_DATABASE_PASSWORD
\getenv mlflow_password MLFLOW_DATABASE_PASSWORD

CREATE ROLE evidesk LOGIN PASSWORD :'evidesk_password';
CREATE DATABASE evidesk OWNER evidesk;
CREATE ROLE mlflow LOGIN PASSWORD :'mlflow_password';
CREATE DATABASE mlflow OWNER mlflow;
REVOKE CONNECT ON DATABASE evidesk, mlflow FROM PUBLIC;
