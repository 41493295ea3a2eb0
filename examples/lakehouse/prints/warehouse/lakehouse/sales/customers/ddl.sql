CREATE TABLE sales.customers(customer_id BIGINT PRIMARY KEY, email VARCHAR, country VARCHAR);
