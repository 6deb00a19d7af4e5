create table product (id bigint primary key, name varchar(100) not null, sold int not null default 0);
