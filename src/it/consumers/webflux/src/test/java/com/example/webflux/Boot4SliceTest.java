package com.example.webflux;

import org.springframework.boot.webflux.test.autoconfigure.WebFluxTest;

@WebFluxTest(ReportController.class)
class Boot4SliceTest extends SliceChecks {}
