
fn case(path: &str) -> PathBuf {
    fixtures().join("cases").join(path)
}

#[test]
fn elements_and_payloads_are_shown_with_their_members() {
    let path = case("operations/ray_hit_stages.dxil");
    let shader = run(&[&"reflect", &path, &"--json"]).expect(0).json();
    let point = shader["entry_points"].as_array().unwrap().iter().find(|point| point["name"] == "shade").unwrap();
    let payload = &shader["records"][point["payload"].as_u64().unwrap() as usize];
    assert_eq!((&payload["kind"], &payload["name"], &payload["size"]), (&json!("RayPayload"), &json!("Surface"), &json!(40)));
    assert_eq!(payload["members"][1], json!({"name": "normal", "offset": 12, "size": 12, "type": "float3"}));
    assert!(run(&[&"reflect", &path]).expect(0).stdout.contains("Surface (ray payload): 40 bytes"));

    let report = run(&[&"reflect", &case("operations/structured_bit_fields.dxil")]).expect(0).stdout;
    assert!(report.contains("Object (element of objects): 56 bytes"), "{report}");
}

#[test]
fn what_dxc_writes_beside_or_after_compiling_is_reflected() {
    let json = |name: &str| run(&[&"reflect", &case("reports/files").join(name), &"--json"]).expect(0).json();
    assert_eq!(json("separate_reflection.refl")["cbuffers"][0]["members"][0]["name"], "tint");
    let members = &json("unused_constant.dxil")["cbuffers"][0]["members"];
    assert_eq!((&members[0]["used"], &members[1]["used"]), (&json!(false), &json!(true)));
    let linked = run(&[&"reflect", &case("reports/files/linked.dxil")]).expect(0).stdout;
    assert!(linked.contains("Buffer members are missing") && !linked.contains("stripped"), "{linked}");
}
