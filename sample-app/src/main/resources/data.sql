insert into product (id, name) values (1, 'Kettle'), (2, 'Teapot');
