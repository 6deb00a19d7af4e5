create table orders (source varchar(20));
