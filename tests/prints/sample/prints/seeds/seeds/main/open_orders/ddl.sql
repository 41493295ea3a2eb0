CREATE VIEW open_orders AS SELECT total FROM orders;
