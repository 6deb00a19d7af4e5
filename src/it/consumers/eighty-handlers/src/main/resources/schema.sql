-- Stands for the network between an application and its database.
CREATE ALIAS ROUND_TRIP FOR 'java.lang.Thread.sleep(long)';
CREATE TABLE orders (id INT);
