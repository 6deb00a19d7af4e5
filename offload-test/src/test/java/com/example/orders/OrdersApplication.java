package com.example.orders;

import org.springframework.boot.autoconfigure.SpringBootApplication;

/** The application under the example tests. The gate's own tests run those, and check which of them fail. */
@SpringBootApplication
class OrdersApplication {}
