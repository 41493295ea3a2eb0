CREATE TABLE sales.orders(order_id BIGINT PRIMARY KEY, customer_id BIGINT, amt DECIMAL(10,2), status VARCHAR, ordered_at TIMESTAMP, FOREIGN KEY (customer_id) REFERENCES sales.customers(customer_id));
