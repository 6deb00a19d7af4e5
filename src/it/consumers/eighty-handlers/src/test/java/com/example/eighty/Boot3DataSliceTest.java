package com.example.eighty;

import org.springframework.boot.test.autoconfigure.jdbc.JdbcTest;

@JdbcTest
class Boot3DataSliceTest extends DataSliceChecks {}
