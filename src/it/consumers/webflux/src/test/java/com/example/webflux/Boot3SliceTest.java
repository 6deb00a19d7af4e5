package com.example.webflux;

import org.springframework.boot.test.autoconfigure.web.reactive.WebFluxTest;

@WebFluxTest(ReportController.class)
class Boot3SliceTest extends SliceChecks {}
