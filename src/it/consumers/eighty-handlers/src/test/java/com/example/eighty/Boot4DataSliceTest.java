package com.example.eighty;

import org.springframework.boot.jdbc.test.autoconfigure.JdbcTest;

@JdbcTest
class Boot4DataSliceTest extends DataSliceChecks {}
