package com.example.eighty;

import org.springframework.boot.test.autoconfigure.web.reactive.WebFluxTest;

@WebFluxTest(DirectController.class)
class Boot3WebSliceTest extends WebSliceChecks {}
